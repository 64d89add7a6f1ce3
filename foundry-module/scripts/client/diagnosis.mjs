/** A browser never says why a WebSocket failed, so the likely cause is worked out from the circumstances. */

import { connection } from "./connection.mjs";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const PRIVATE = /^(10\.[\d.]+|192\.168\.[\d.]+|172\.(1[6-9]|2\d|3[01])\.[\d.]+|.+\.local|[^.]+)$/;

/** Chrome has used both names for its permission to reach this computer. */
const PERMISSIONS = ["loopback-network", "local-network-access"];

/** @returns {Promise<string | null>} A key under `OSLONA.Cause`, or null if nothing has failed. */
export async function likelyCause() {
  return connection.failure === "unreachable" ? whyUnreachable() : connection.failure;
}

/** @returns {Promise<string>} A key under `OSLONA.Cause`, for a socket that did not open. */
export async function whyUnreachable() {
  const address = game.settings.get("oslona", "address");
  if (!URL.canParse(address, location.href)) return "address";
  const bridge = new URL(address, location.href);
  if (location.protocol === "https:" && bridge.protocol === "ws:") {
    if (/^(?!.*Chrom).*Safari/.test(navigator.userAgent)) return "safari";
    if (!LOOPBACK.test(bridge.hostname)) return "mixed";
  }
  if (LOOPBACK.test(location.hostname)) return "not_running";
  if (!window.isSecureContext) return PRIVATE.test(location.hostname) ? "not_running" : "plain_http";
  return (await lacksPermission()) ? "permission" : "not_running";
}

async function lacksPermission() {
  for (const name of PERMISSIONS) {
    const status = await navigator.permissions.query({ name: /** @type {PermissionName} */ (name) }).catch(() => null);
    if (status) return status.state !== "granted";
  }
  return false;
}
