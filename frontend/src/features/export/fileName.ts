/** The name in a Content-Disposition header, as the server writes it. */
export function fileNameIn(disposition: string | null): string {
  return decodeURIComponent(disposition?.split("filename*=UTF-8''")[1] ?? "network");
}
