/**
 * Marks a place in a server where `gateway.holdPoint(name)` can hold it. Outside a holdframe test, where
 * `HOLDFRAME_POINTS` is unset, it does nothing and loads nothing. `payload` is sent as JSON.
 */
export async function pausePoint(name: string, payload?: unknown): Promise<void> {
  const base = process.env.HOLDFRAME_POINTS;
  if (!base) return;
  const body = JSON.stringify(payload);
  // Not fetch, which apps wrap and mock, and which gives up on an answer after five minutes.
  const { request } = await import('node:http');
  await new Promise<void>((resolve) => {
    request(`${base}/${encodeURIComponent(name)}`, { method: 'POST', agent: false })
      .on('response', (response) => response.on('error', () => {}).resume())
      // With the gateway gone, the test is over and there is nothing to wait for.
      .on('error', () => {})
      .on('close', resolve)
      .end(body);
  });
}
