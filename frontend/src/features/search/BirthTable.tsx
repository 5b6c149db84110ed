import type { CSSProperties, ReactElement } from "react";

import { usePalette } from "../../components/palette";
import { parentName, STAGES, type Birth, type Stage } from "./births";
import classes from "./Children.module.css";

interface BirthTableProps {
  birth: Birth;
  stage: Stage;
  variables: readonly string[];
}

/** A row per position. A parent's colour marks what the crossover took from it. */
export function BirthTable({ birth, stage, variables }: BirthTableProps): ReactElement {
  const { parents, unmutated, sources, child } = birth;
  const { series, text } = usePalette();
  const reached = (other: Stage): boolean => STAGES.indexOf(stage) >= STAGES.indexOf(other);
  const sourceOf = new Map(unmutated.map((variable, place) => [variable, sources[place]]));

  function cell(key: string, variable = -1, mark?: string | false, source?: string): ReactElement {
    const name = variables[variable];
    const marked = mark && { "data-marked": true, style: { "--mark": mark } as CSSProperties };
    return (
      <td key={key} title={name} {...marked}>
        {source && <span className={classes.source}>{source}</span>}
        {name}
      </td>
    );
  }

  function row(place: number): ReactElement[] {
    const source = sources[place] ?? null;
    const [colour, letter] =
      source === null ? [] : [series[source % series.length], parentName(source).at(-1)];
    return [
      ...parents.map((ordering, parent) => {
        const given = reached("Crossover") && sourceOf.get(ordering[place] ?? -1) === parent;
        return cell(parentName(parent), ordering[place], given && series[parent % series.length]);
      }),
      reached("Crossover") ? cell("crossed", unmutated[place], colour, letter) : cell("crossed"),
      reached("Mutation")
        ? cell("child", child[place], child[place] !== unmutated[place] && text)
        : cell("child"),
    ];
  }

  return (
    <table className={classes.orderings} aria-label="The parents and their child">
      <thead>
        <tr>
          {[...parents.map((_, parent) => parentName(parent)), "Crossed", "Child"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {child.map((_, place) => (
          <tr key={place}>{row(place)}</tr>
        ))}
      </tbody>
    </table>
  );
}
