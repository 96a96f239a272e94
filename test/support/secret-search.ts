/** A message that cuts a secret short still gives this much of it away. */
const PIECE_BYTES = 16;

/** Base64 of the same bytes differs with their offset, so there is a form for each, less the edges that vary. */
function base64FormsOf(bytes: Buffer) {
  return [0, 1, 2].flatMap((skipped) => {
    const whole = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [whole.toString('base64'), whole.toString('base64url')];
  });
}

function formsOf(bytes: Buffer) {
  const [text, hex] = [bytes.toString('latin1'), bytes.toString('hex')];
  const escaped = [JSON.stringify(text).slice(1, -1), encodeURIComponent(text)];
  return new Set([text, ...escaped, hex, hex.toUpperCase(), ...base64FormsOf(bytes)]);
}

function piecesOf(secret: string | Buffer) {
  const bytes = Buffer.from(secret);
  if (bytes.length < PIECE_BYTES) throw new Error(`"${bytes.toString()}" is too short to search for`);
  const pieces = [bytes.subarray(-PIECE_BYTES)];
  for (let at = 0; at + PIECE_BYTES < bytes.length; at += PIECE_BYTES)
    pieces.push(bytes.subarray(at, at + PIECE_BYTES));
  return pieces;
}

/** Each secret of which a piece is in `content`, plain or encoded, with what stands around it. */
export function findSecrets(secrets: Record<string, string | Buffer>, content: unknown) {
  const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
  const text = bytes.toString('latin1');
  return Object.entries(secrets).flatMap(([name, secret]) => {
    const forms = piecesOf(secret).flatMap((piece) => [...formsOf(piece)]);
    const at = forms.map((form) => text.indexOf(form)).find((index) => index >= 0);
    return at === undefined ? [] : [{ name, around: text.slice(Math.max(0, at - 150), at + 60) }];
  });
}
