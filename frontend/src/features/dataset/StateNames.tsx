import { ActionIcon, Group, Stack, Text, TextInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { TbArrowDown, TbArrowUp } from "react-icons/tb";

import { Hint, LinkButton } from "../../components/text";
import type { StateName } from "./draft";

const MOVES = [
  { step: -1, word: "up", Icon: TbArrowUp },
  { step: 1, word: "down", Icon: TbArrowDown },
];

interface StateNamesProps {
  value: StateName[];
  /** Bins keep their order. */
  movable: boolean;
  onChange: (states: StateName[]) => void;
}

export function StateNames({ value: states, movable, onChange }: StateNamesProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (states.length === 0) return null;
  if (!open) {
    return (
      <LinkButton size="sm" mr="auto" onClick={() => setOpen(true)}>
        {movable ? "Rename or reorder the states" : "Rename the bins"}
      </LinkButton>
    );
  }

  function move(from: number, to: number): void {
    if (to < 0 || to >= states.length) return;
    onChange(states.toSpliced(from, 1).toSpliced(to, 0, ...states.slice(from, from + 1)));
  }

  return (
    <Stack gap={6}>
      <Hint size="sm">States with the same name become one.</Hint>
      {states.map(({ state, name }, place) => (
        <Group key={state} gap={6} wrap="nowrap">
          <Text size="sm" w="35%" truncate title={state}>
            {state}
          </Text>
          <TextInput
            size="xs"
            flex={1}
            required
            aria-label={`Name of ${state}`}
            value={name}
            onChange={({ target }) => onChange(states.with(place, { state, name: target.value }))}
          />
          {movable &&
            MOVES.map(({ step, word, Icon }) => (
              <ActionIcon
                key={word}
                variant="default"
                aria-label={`Move ${state} ${word}`}
                onClick={() => move(place, place + step)}
              >
                <Icon size={14} />
              </ActionIcon>
            ))}
        </Group>
      ))}
    </Stack>
  );
}
