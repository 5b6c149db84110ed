import { Button, Divider, Group, Modal, Stack, Text } from "@mantine/core";
import { useState, type ReactElement } from "react";

import { useOpenNetwork } from "../../api/networks";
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
  const open = useOpenNetwork(true);
  return (
    <Modal opened onClose={onClose} title={network.name}>
      <Stack>
        <Text size="sm">
          The rows drawn from this network make a new dataset, with the network as its reference.
        </Text>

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
        <ErrorAlert error={sample.error} />
        <Divider label="or" />
        <Button
          variant="default"
          size="xs"
          loading={open.isPending}
          onClick={() => open.mutate(network)}
        >
          Open it without data
        </Button>
        <ErrorAlert error={open.error} />
      </Stack>
    </Modal>
  );
}
