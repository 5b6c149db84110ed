import { Box, Group } from "@mantine/core";
import { memo, type ReactElement, type ReactNode } from "react";
import { TbFocus2, TbMaximize, TbSearch, TbSitemap, TbZoomIn, TbZoomOut } from "react-icons/tb";

import { IconButton } from "../buttons";
import { confirm } from "../confirm";
import { VariableSelect } from "../inputs";
import { SavePicture } from "../SavePicture";
import type { GraphView } from "./view";

interface GraphToolbarProps {
  view: GraphView;
  variables: readonly string[];
  selected: string | null;
  onFind: (variable: string | null) => void;
  focused: boolean;
  onFocus: (focused: boolean) => void;
  controls?: ReactNode;
  fileName: string;
  drawSvg: () => Promise<string>;
}

export const GraphToolbar = memo(function GraphToolbar(props: GraphToolbarProps): ReactElement {
  const { view, variables, selected, onFind, focused, onFocus, controls } = props;

  function layOutAgain(): void {
    if (!view.dragged) return view.layOutAgain();
    const loss = "The places that you dragged the nodes to will be lost.";
    confirm("Discard your arrangement?", loss, "Lay out again", () => view.layOutAgain());
  }
  return (
    <Group gap={6} px="xs" pt="xs" pb={4}>
      <Group gap={4} wrap="nowrap">
        <VariableSelect
          size="xs"
          w={150}
          aria-label="Find a variable"
          placeholder="Find a variable"
          leftSection={<TbSearch size={14} />}
          names={variables}
          value={selected}
          onChange={onFind}
          comboboxProps={{ keepMounted: false }}
        />
        <IconButton
          icon={TbFocus2}
          label="Focus on the selected variable's Markov blanket"
          aria-pressed={focused}
          variant={focused ? "filled" : undefined}
          disabled={selected === null}
          onClick={() => onFocus(!focused)}
        />
      </Group>
      <Group gap={0} wrap="nowrap">
        <IconButton icon={TbZoomIn} label="Zoom in" onClick={() => view.zoomBy(1.3)} />
        <IconButton icon={TbZoomOut} label="Zoom out" onClick={() => view.zoomBy(1 / 1.3)} />
        <IconButton icon={TbMaximize} label="Fit the whole graph" onClick={() => view.fitWhole()} />
        <IconButton icon={TbSitemap} label="Lay out again" onClick={layOutAgain} />
        <SavePicture subject="graph" fileName={props.fileName} drawSvg={props.drawSvg} />
      </Group>
      {controls && <Box ml={{ sm: "auto" }}>{controls}</Box>}
    </Group>
  );
});
