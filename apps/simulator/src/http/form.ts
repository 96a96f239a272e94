export interface UploadedFile {
  name: string;
  mimeType: string;
  bytes: Buffer;
}

export interface Form {
  fields: Record<string, string>;
  files: Map<string, UploadedFile>;
}

export function isMultipart(contentType = ''): boolean {
  return /^multipart\/form-data\s*;/i.test(contentType);
}

/** Undefined when the body is not a well-formed multipart one. */
export async function readForm(body: Buffer, contentType = ''): Promise<Form | undefined> {
  const reader = new Response(body, { headers: { 'content-type': contentType } });
  const parts = await reader.formData().catch(() => undefined);
  if (!parts) return undefined;
  const form: Form = { fields: {}, files: new Map() };
  for (const [key, part] of parts) {
    if (typeof part === 'string') form.fields[key] = part;
    else
      form.files.set(key, {
        name: part.name,
        mimeType: part.type,
        bytes: Buffer.from(await part.arrayBuffer()),
      });
  }
  return form;
}
