import { Button, Progress, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconTableImport } from "@tabler/icons-react";
import { useState, type ReactElement } from "react";

import { ErrorAlert } from "../../components/Loaded";
import { randomName } from "../dataset/useImportProgress";
import classes from "./HomePage.module.css";
import type { TableUpload } from "./useTableUpload";

const NETWORK_FILE = /\.(bif|xmlbif|bifxml|net|xdsl|dne|dsc|dot|gml|graphml|antecede)(\.gz)?$/i;
// The server's limit, known here so that such a file is not sent only to be refused.
const LARGEST_MB = 500;

interface TableDropProps {
  upload: TableUpload;
  onNetwork: (file: File) => void;
}

export function TableDrop({ upload, onNetwork }: TableDropProps): ReactElement {
  const { mutation, sent, read, cancel } = upload;
  const [refusal, setRefusal] = useState<Error | null>(null);
  const share = sent < 1 ? sent : read;

  function take([file, ...others]: File[]): void {
    mutation.reset();
    setRefusal(null);
    if (!file || others.length > 0) setRefusal(new Error("Drop one file at a time."));
    else if (NETWORK_FILE.test(file.name)) onNetwork(file);
    else if (file.size <= LARGEST_MB * 2 ** 20) mutation.mutate({ file, uploadId: randomName() });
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
              {sent < 1 ? "Uploading" : "Reading"} {mutation.variables.file.name}…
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
              CSV, Excel, SPSS, Stata, SAS, Parquet or ARFF, up to {LARGEST_MB} MB.
            </Text>
          </Stack>
        )}
      </Dropzone>
      {mutation.isPending && (
        <Button variant="default" size="xs" ml="auto" onClick={cancel}>
          Cancel
        </Button>
      )}
      <ErrorAlert error={refusal ?? mutation.error} />
    </Stack>
  );
}
