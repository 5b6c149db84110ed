import { formatNumber } from "./format";

/** Only the impossible reads 0% and only the certain 100%. */
export function formatPercent(share: number, decimals = 1): string {
  const [percent, step] = [share * 100, 10 ** -decimals];
  if (share === 0 || share > 1 - 1e-12) return `${formatNumber(percent)}%`;
  if (percent < step / 2) return `<${formatNumber(step, decimals)}%`;
  if (percent >= 100 - step / 2) return `>${formatNumber(100 - step, decimals)}%`;
  return `${formatNumber(percent, decimals)}%`;
}
