// Calls the server. The token is kept where only this origin can read it; a cookie would go to every port of the host.

const TOKEN = 'waybill.token';

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function keepToken(token) {
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
}

/** Resolves to a call's result. `onProgress` hears how many messages have been examined, and of how many. */
export async function call(name, parameters = {}, {signal, onProgress} = {}) {
  const token = localStorage.getItem(TOKEN);
  try {
    const response = await fetch('api/' + name, {
      method: 'POST',
      headers: {'Content-Type': 'application/json', ...token && {Authorization: 'Bearer ' + token}},
      body: JSON.stringify(parameters),
      signal,
    });
    if (response.headers.get('Content-Type') !== 'application/x-ndjson') {
      throw new Refusal(response.status, await response.text());
    }
    for await (const line of lines(response.body)) {
      if ('result' in line) return line.result;
      if ('error' in line) throw new Refusal(response.status, line.error);
      onProgress?.(...line.progress);
    }
  } catch (failure) {
    if (failure instanceof Refusal || signal?.aborted) throw failure;
  }
  throw new Refusal(0, 'The server did not answer.');
}

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const whole = piece.value.split('\n');
    whole[0] = rest + whole[0];
    rest = whole.pop();
    yield* whole.map(line => JSON.parse(line));
  }
}
