import { Badge, Group, Radio, SimpleGrid, Text } from "@mantine/core";
import type { ReactElement } from "react";

import type { Algorithm } from "../../api/runs";
import classes from "./AlgorithmCards.module.css";

export const DEFAULT_ALGORITHM = "auto";

interface AlgorithmCardsProps {
  algorithms: Algorithm[];
  value: string;
  onChange: (name: string) => void;
}

export function AlgorithmCards({ algorithms, value, onChange }: AlgorithmCardsProps): ReactElement {
  return (
    <SimpleGrid
      cols={{ base: 1, xs: 2, md: 3 }}
      spacing="xs"
      role="radiogroup"
      aria-label="Algorithm"
    >
      {algorithms.map(({ name, title, summary }) => (
        <label key={name} className={classes.card}>
          <Radio
            size="xs"
            mt={2}
            name="algorithm"
            value={name}
            aria-label={title}
            aria-describedby={`about-${name}`}
            checked={name === value}
            onChange={() => onChange(name)}
          />
          <div>
            <Group gap={6}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              {name === DEFAULT_ALGORITHM && <Badge size="sm">Recommended</Badge>}
            </Group>
            <Text id={`about-${name}`} size="xs" c="dimmed">
              {summary}
            </Text>
          </div>
        </label>
      ))}
    </SimpleGrid>
  );
}
