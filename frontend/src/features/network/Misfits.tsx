import { Anchor, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";

import { api, unwrap } from "../../api/client";
import { atNetwork } from "../../api/networks";
import { formatNumber, plural } from "../../components/format";
import { Loaded } from "../../components/Loaded";
import { changeUrl } from "../../components/useUrlState";
import type { Study } from "./useStudy";

/** Pairs of variables whose dependence in the data the network fails to reproduce. */
export function Misfits({ network, onEnds }: Study): ReactElement {
  const query = useQuery({
    queryKey: ["misfit", network.id],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/networks/{network_id}/misfit", { ...atNetwork(network.id), signal })),
    staleTime: Infinity,
  });

  function edit(from: string, to: string): void {
    onEnds({ from, to });
    changeUrl({ tab: "edit", variable: from });
  }

  return (
    <Loaded query={query}>
      {({ pairs, tested }) =>
        pairs.length === 0 ? (
          <Text size="sm">
            Of {plural(tested, "pair")} of variables, none differs between the data and the network
            by more than chance.
          </Text>
        ) : (
          <>
            <Text size="sm">
              Of {plural(tested, "pair")} of variables, these go together in the data otherwise than
              in the network. Dependence is Cramér's V, from 0 to 1. Click a pair to try an arc.
            </Text>
            <Table
              aria-label="Missed dependences"
              fz="xs"
              verticalSpacing={4}
              horizontalSpacing={6}
            >
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Pair</Table.Th>
                  <Table.Th ta="right">Data</Table.Th>
                  <Table.Th ta="right">Network</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {pairs.map(({ first, second, in_data, in_network }, place) => (
                  <Table.Tr key={place}>
                    <Table.Td style={{ overflowWrap: "anywhere" }}>
                      <Anchor
                        component="button"
                        inherit
                        ta="left"
                        onClick={() => edit(first, second)}
                      >
                        {first} and {second}
                      </Anchor>
                    </Table.Td>
                    <Table.Td ta="right">{formatNumber(in_data, 2)}</Table.Td>
                    <Table.Td ta="right">{formatNumber(in_network, 2)}</Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </>
        )
      }
    </Loaded>
  );
}
