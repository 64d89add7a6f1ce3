/** Cleans what is written to a document as Foundry does, by the fields that fvtt-types declares. */

/** The fields of each kind of document, from the host's server. Any other kind is not checked. */
export const schemas = {};

/**
 * Returns the data as it would be stored, and throws if Foundry would refuse it. Foundry drops an unknown field in
 * silence. Here that is an error in the console too, since whoever wrote it counted on it.
 */
export function cleaned(documentName, data) {
  const fields = schemas[documentName];
  const clean = fields ? cleanFields(fields, data, documentName) : data;
  const { bottom, top } = clean.elevation ?? {};
  if ((top ?? Infinity) < (bottom ?? -Infinity))
    throw new Error(`${documentName}.elevation has its top below its bottom`);
  return clean;
}

function cleanFields(fields, data, path) {
  const entries = Object.entries(data).filter(([key, value]) => {
    if (value !== undefined && !fields[key]) console.error(`Foundry ${game.release.generation} has no ${path}.${key}`);
    return value !== undefined && fields[key];
  });
  return Object.fromEntries(entries.map(([key, value]) => [key, cleanValue(fields[key], value, `${path}.${key}`)]));
}

function cleanValue({ kind, fields, element, nullable, integer, positive, blank, choices }, value, path) {
  const refuse = () => {
    throw new Error(`${path} may not be ${JSON.stringify(value)}`);
  };
  if (value === null) return (nullable ?? !["ArrayField", "BooleanField"].includes(kind)) ? null : refuse();
  if (fields) return cleanFields(fields, value, path);
  if (element) return Array.from(value, part => cleanValue(element, part, path));
  if (kind === "StringField") return String(value).trim() || (blank === false ? refuse() : "");
  if (kind !== "NumberField") return value;
  const number = integer ? Math.round(value) : Number(value);
  const isValid =
    Number.isFinite(number) && !(positive && number <= 0) && !(choices?.length && !choices.includes(number));
  return isValid ? number : refuse();
}
