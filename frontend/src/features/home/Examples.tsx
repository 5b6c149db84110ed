import {
  Button,
  FileButton,
  Group,
  Loader,
  SimpleGrid,
  Stack,
  Text,
  UnstyledButton,
} from "@mantine/core";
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
      actions={
        <>
          <SampleSizeInputs size={size} onChange={setSize} />
          <FileButton
            resetRef={forgetFile}
            inputProps={{ "aria-label": "Network file to sample" }}
            onChange={(file) => {
              onNetwork(file);
              forgetFile.current?.();
            }}
          >
            {(props) => (
              <Button {...props} size="xs" variant="default">
                Sample your own network…
              </Button>
            )}
          </FileButton>
        </>
      }
    >
      <Stack gap="xs">
        <Loaded query={useExamples()}>
          {(examples) => (
            <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="xs">
              {examples
                .filter(({ name }) => name !== BENCHMARK_ONLY)
                .map(({ name, title, summary, credit }) => (
                  <UnstyledButton
                    key={name}
                    className={classes.example}
                    disabled={sample.isPending || isRefused(size)}
                    onClick={() => sample.mutate({ network: name, ...size })}
                  >
                    <Group component="span" justify="space-between" gap="xs" wrap="nowrap" w="100%">
                      <Text span fw={600} c="var(--mantine-color-anchor)">
                        {title}
                      </Text>
                      {sample.isPending && sample.variables.network === name ? (
                        <Loader size={16} />
                      ) : (
                        <Text span size="xs" c="dimmed" truncate>
                          {credit}
                        </Text>
                      )}
                    </Group>
                    <Text span size="sm" c="var(--mantine-color-text)">
                      {summary}
                    </Text>
                  </UnstyledButton>
                ))}
            </SimpleGrid>
          )}
        </Loaded>
        <ErrorAlert error={sample.error} />
      </Stack>
    </Panel>
  );
}
