// Calls the server. The token is taken from the address once, and kept for this tab alone.

const TOKEN = "troupe-token";

const given = new URLSearchParams(location.search).get("token");
if (given !== null) {
  sessionStorage.setItem(TOKEN, given);
  history.replaceState(null, "", `/${location.hash}`);
}

/** @param {Params} params */
export function queryOf(params) {
  const pairs = Object.entries(params).filter(([, value]) => value != null && value !== "");
  return pairs.length ? `?${new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * @param {string} path
 * @param {Params} [params]
 */
export function get(path, params = {}) {
  return send(path + queryOf(params), {});
}

/**
 * @param {string} path
 * @param {object} body
 */
export function post(path, body) {
  return send(path, { method: "POST", body: JSON.stringify(body) });
}

/**
 * @param {string} path
 * @param {RequestInit} request
 * @returns {Promise<any>}
 */
async function send(path, request) {
  const token = encodeURIComponent(sessionStorage.getItem(TOKEN) ?? "");
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...request, headers }).catch(() => {
    throw new Error("The server does not answer. Start it again with troupe serve, and open the address that it prints.");
  });
  if (response.status === 401) {
    throw new Error("This tab has no valid token. Open the whole address that troupe serve printed.");
  }
  const json = parse(await response.text());
  if (!response.ok) throw new Error(json.error, { cause: response.status });
  return json;
}

/**
 * An integer that a JavaScript number would round is kept as the text of its digits.
 * @param {string} text
 */
function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const exact = (_, value, context) => (!Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? "") ? context?.source : value);
  return JSON.parse(text, /\d{16}/.test(text) ? exact : undefined);
}

/**
 * Gives null in place of what the server does not have.
 * @template T
 * @param {Promise<T>} answer
 */
export const unlessMissing = (answer) => answer.catch((error) => (error.cause === 404 ? null : Promise.reject(error)));

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
