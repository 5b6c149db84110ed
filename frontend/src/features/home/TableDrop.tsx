import { Progress, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconTableImport } from "@tabler/icons-react";
import { useState, type ReactElement } from "react";

import { ErrorAlert } from "../../components/Loaded";
import { useTableUpload } from "./datasets";
import classes from "./HomePage.module.css";

const NETWORK_FILE = /\.(bif|xmlbif|bifxml|net|xdsl|dne)(\.gz)?$/i;
// The server's limit, known here so that such a file is not sent only to be refused.
const LARGEST_MB = 500;

export function TableDrop({ onNetwork }: { onNetwork: (file: File) => void }): ReactElement {
  const { mutation, sent, read } = useTableUpload();
  const [refusal, setRefusal] = useState<Error | null>(null);
  const share = sent < 1 ? sent : read;

  function take([file, ...others]: File[]): void {
    mutation.reset();
    setRefusal(null);
    if (!file || others.length > 0) setRefusal(new Error("Drop one file at a time."));
    else if (NETWORK_FILE.test(file.name)) onNetwork(file);
    else if (file.size <= LARGEST_MB * 2 ** 20) mutation.mutate(file);
    else setRefusal(new Error(`'${file.name}' is larger than the limit of ${LARGEST_MB} MB.`));
  }

  return (
    <Stack gap="xs">
      <Dropzone
        className={classes.drop}
        onDrop={take}
        disabled={mutation.isPending}
        multiple={false}
        onReject={() => take([])}
        inputProps={{ "aria-label": "Upload a table" }}
      >
        {mutation.isPending ? (
          <Stack gap="xs" px="lg" role="status">
            <Text fw={600} c="var(--mantine-color-text)" truncate>
              {sent < 1 ? "Uploading" : "Reading"} {mutation.variables.name}…
            </Text>
            <Progress value={100 * (share ?? 0)} animated aria-label="Import" />
          </Stack>
        ) : (
          <Stack gap={4} align="center">
            <ThemeIcon variant="light" size={44} radius="xl" mb={4}>
              <IconTableImport size={24} />
            </ThemeIcon>
            <Text fw={600}>Drop a table here, or click to choose one</Text>
            <Text size="sm" c="dimmed">
              CSV, TSV or Excel, with a column per variable. Up to {LARGEST_MB} MB.
            </Text>
          </Stack>
        )}
      </Dropzone>
      <ErrorAlert error={refusal ?? mutation.error} />
    </Stack>
  );
}
