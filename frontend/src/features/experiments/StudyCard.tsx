import { Button, FileInput, Group, Stack, Text } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { ErrorAlert } from "../../components/Loaded";
import { NumberField } from "../../components/NumberField";
import { Panel } from "../../components/Panel";
import { useStartStudy, type Study } from "./queries";

export function StudyCard({ study }: { study: Study }): ReactElement {
  const start = useStartStudy(study.name);
  const [repeats, setRepeats] = useState<number | undefined>(study.repeats);
  const [network, setNetwork] = useState<File | null>(null);
  return (
    <Panel title={study.title} description={study.citation}>
      <Stack gap="sm">
        <Text size="sm">{study.summary}</Text>
        <Group gap="xs" align="flex-end">
          <NumberField
            size="xs"
            w={120}
            label="Repeats"
            integer
            required
            min={1}
            max={1000}
            value={repeats}
            onChange={setRepeats}
          />
          {study.own_networks.length > 0 && (
            <FileInput
              size="xs"
              w={190}
              label={`${study.own_networks.join(" or ")} network, if you have it`}
              placeholder="Choose a file"
              value={network}
              onChange={setNetwork}
              clearable
              clearButtonProps={{ "aria-label": "Remove the file" }}
            />
          )}
          <Button
            size="xs"
            variant="light"
            ml="auto"
            disabled={!repeats}
            loading={start.isPending}
            onClick={() => start.mutate({ repeats: String(repeats), ...(network && { network }) })}
          >
            Run the study
          </Button>
        </Group>
        {start.isPending && (
          <Text size="xs" c="dimmed" role="status">
            Sampling the data and finding the scores to measure against…
          </Text>
        )}
        <ErrorAlert error={start.error} />
      </Stack>
    </Panel>
  );
}
