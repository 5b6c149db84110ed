import {
  Button,
  Group,
  Input,
  NativeSelect,
  NumberInput,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Switch,
  TagsInput,
  TextInput,
} from "@mantine/core";
import { useState, type ReactElement } from "react";

import type { Column } from "../../api/datasets";
import { GAP_POLICIES, parseCuts, type ColumnChoices, type GapPolicy } from "./choices";
import { States } from "./ColumnRow";
import { Distribution } from "./Distribution";
import { changeOf, draftOf, type Draft } from "./draft";

const MOST_STATES = 254;
const KINDS = [
  { value: "category", label: "Categories" },
  { value: "number", label: "Numbers in bins" },
];
const BINNINGS = [
  { value: "frequency", label: "Equal frequency" },
  { value: "width", label: "Equal width" },
  { value: "own", label: "My own cut points" },
];
const DECIMAL_MARKS = [
  { value: ".", label: "Point: 1,234.5" },
  { value: ",", label: "Comma: 1.234,5" },
];

interface ColumnEditorProps {
  column: Column;
  choices: ColumnChoices;
  verbatim: boolean;
  busy: boolean;
  /** Null hands the column back to the import's own decisions. */
  onApply: (change: ColumnChoices | null) => void;
}

export function ColumnEditor(props: ColumnEditorProps): ReactElement {
  const { column, choices, verbatim, busy, onApply } = props;
  const [start] = useState(() => draftOf(column, choices, verbatim));
  const [draft, setDraft] = useState(start);
  const edit = (change: Partial<Draft>): void => setDraft((old) => ({ ...old, ...change }));
  const cuts =
    draft.kind === "number" && draft.binning === "own" ? parseCuts(draft.cuts) : undefined;
  const leftOut = column.role === "left_out";

  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        onApply({ ...changeOf(start, draft), ...(leftOut && { include: true }) });
      }}
    >
      <Distribution column={column} height={90} cuts={cuts ?? undefined} />
      <States column={column} most={MOST_STATES + 1} />
      <Input.Wrapper label="Read as" labelElement="div">
        <SegmentedControl
          fullWidth
          aria-label="Read as"
          data={KINDS}
          value={draft.kind}
          disabled={!column.numeric}
          onChange={(kind) => edit({ kind: kind as Draft["kind"] })}
        />
      </Input.Wrapper>
      <SimpleGrid cols={{ base: 1, xs: 2 }} style={{ alignItems: "end" }}>
        {draft.kind === "number" ? (
          <BinFields draft={draft} edit={edit} />
        ) : (
          <CategoryFields draft={draft} edit={edit} />
        )}
        <TagsInput
          label="Texts that mean a gap"
          description="Besides an empty cell. Press Enter to add one."
          splitChars={[]}
          allowDuplicates
          value={draft.markers}
          onChange={(markers) => edit({ markers: [...new Set(markers)] })}
        />
        <NativeSelect
          label="Gaps"
          data={Object.entries(GAP_POLICIES).map(([value, label]) => ({ value, label }))}
          value={draft.gaps}
          onChange={({ target }) => edit({ gaps: target.value as GapPolicy })}
        />
        {column.numeric && (
          <NativeSelect
            label="Decimal mark"
            data={DECIMAL_MARKS}
            value={draft.decimal}
            onChange={({ target }) => edit({ decimal: target.value as Draft["decimal"] })}
          />
        )}
      </SimpleGrid>
      <Group justify="space-between">
        <Button
          variant="default"
          disabled={busy || Object.keys(choices).length === 0}
          onClick={() => onApply(null)}
        >
          Reset to automatic
        </Button>
        <Button type="submit" loading={busy} disabled={cuts === null}>
          {leftOut ? "Apply and bring back" : "Apply"}
        </Button>
      </Group>
    </Stack>
  );
}

interface FieldsProps {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

function BinFields({ draft, edit }: FieldsProps): ReactElement {
  return (
    <>
      <NativeSelect
        label="Binning"
        data={BINNINGS}
        value={draft.binning}
        onChange={({ target }) => edit({ binning: target.value as Draft["binning"] })}
      />
      {draft.binning === "own" ? (
        <TextInput
          label="Cut points"
          description="A bin includes its upper cut point."
          value={draft.cuts}
          error={parseCuts(draft.cuts) === null && "Give numbers, such as 12, 18.5, 60."}
          onChange={({ target }) => edit({ cuts: target.value })}
        />
      ) : (
        <NumberInput
          label="Number of bins"
          min={2}
          max={MOST_STATES}
          allowDecimal={false}
          value={draft.bins}
          onChange={(bins) => edit({ bins })}
        />
      )}
    </>
  );
}

function CategoryFields({ draft, edit }: FieldsProps): ReactElement {
  return (
    <>
      <NumberInput
        label="Most states"
        description="The rarest values become (other)."
        placeholder="No grouping"
        min={2}
        max={MOST_STATES}
        allowDecimal={false}
        value={draft.maxStates}
        onChange={(maxStates) => edit({ maxStates })}
      />
      <Switch
        label="Merge spellings"
        description="YES, Yes and yes are one state."
        checked={draft.mergeSpellings}
        onChange={({ target }) => edit({ mergeSpellings: target.checked })}
      />
    </>
  );
}
