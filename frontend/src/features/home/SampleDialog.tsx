import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { ErrorAlert } from "../../components/Loaded";
import { useSample } from "./datasets";
import { isRefused, SampleSizeInputs, USUAL_SIZE } from "./SampleSizeInputs";

export function SampleDialog({
  network,
  onClose,
}: {
  network: File;
  onClose: () => void;
}): ReactElement {
  const [size, setSize] = useState(USUAL_SIZE);
  const sample = useSample();
  return (
    <Modal opened onClose={onClose} title={`Sample ${network.name}`}>
      <Stack>
        <Text size="sm">
          The rows drawn from this network make a new dataset, with the network as its reference.
        </Text>
        <ErrorAlert error={sample.error} />
        <Group justify="space-between">
          <SampleSizeInputs size={size} onChange={setSize} />
          <Button
            size="xs"
            loading={sample.isPending}
            disabled={isRefused(size)}
            onClick={() => sample.mutate({ network, ...size })}
          >
            Draw the rows
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
