import { FileButton, Group, Loader, SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { useRef, useState, type ReactElement } from "react";

import { ErrorAlert, Loaded } from "../../components/Loaded";
import { Panel } from "../../components/Panel";
import { useExamples, useSample } from "./datasets";
import classes from "./HomePage.module.css";
import { isRefused, SampleSizeInputs, USUAL_SIZE } from "./SampleSizeInputs";

/** Its answers are medically backwards, so Home offers the corrected copy alone. */
const BENCHMARK_ONLY = "alarm";

export function Examples({ onNetwork }: { onNetwork: (file: File | null) => void }): ReactElement {
  const [size, setSize] = useState(USUAL_SIZE);
  const sample = useSample();
  const forgetFile = useRef<() => void>(null);
  return (
    <Panel
      title="Or try an example"
      description="Rows drawn from a known network, so you can check what the search finds."
      actions={<SampleSizeInputs size={size} onChange={setSize} />}
    >
      <Stack gap="xs">
        <Loaded query={useExamples()}>
          {(examples) => (
            <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="xs">
              {examples
                .filter(({ name }) => name !== BENCHMARK_ONLY)
                .map(({ name, title, summary, credit }) => (
                  <Tile
                    key={name}
                    title={title}
                    credit={credit}
                    busy={sample.isPending && sample.variables.network === name}
                    disabled={sample.isPending || isRefused(size)}
                    onClick={() => sample.mutate({ network: name, ...size })}
                  >
                    {summary}
                  </Tile>
                ))}
              <FileButton
                resetRef={forgetFile}
                inputProps={{ "aria-label": "Network file to sample" }}
                onChange={(file) => {
                  onNetwork(file);
                  forgetFile.current?.();
                }}
              >
                {(props) => (
                  <Tile
                    title="Your own network…"
                    credit="BIF, Hugin, GeNIe, Netica and more"
                    {...props}
                  >
                    Draw rows from a network file, or open it
                  </Tile>
                )}
              </FileButton>
            </SimpleGrid>
          )}
        </Loaded>
        <ErrorAlert error={sample.error} />
      </Stack>
    </Panel>
  );
}

interface TileProps {
  title: string;
  credit: string;
  busy?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: string;
}

function Tile({ title, credit, busy, children, ...button }: TileProps): ReactElement {
  return (
    <UnstyledButton className={classes.example} {...button}>
      <Group component="span" justify="space-between" gap="xs" wrap="nowrap" w="100%">
        <Text span fw={600} c="var(--mantine-color-anchor)">
          {title}
        </Text>
        {busy && <Loader size={16} />}
      </Group>
      <Text span size="sm" c="var(--mantine-color-text)">
        {children}
      </Text>
      <Text span size="xs" c="dimmed" mt="auto">
        {credit}
      </Text>
    </UnstyledButton>
  );
}
