// The HTTP API, from the server's own OpenAPI description.

import { h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { eventually } from "../lib/server.js";
import { capital } from "../lib/words.js";
import { header, link } from "../parts/header.js";

const { paths, components } = await eventually("/openapi.json");
const routes = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, route]) => ({ path, method, ...route })),
);
const groups = [...new Set(routes.map(({ tags }) => tags[0]))];

document.body.replaceChildren(
  header("HTTP API", h("nav", { class: "about" }, link("/openapi.json", "openapi.json"))),
  h(
    "main",
    { class: "reference" },
    hint("Routes marked “scorer” need the header Authorization: Bearer TOKEN."),
    groups.map((group) => panel("", capital(group), routes.filter(({ tags }) => tags[0] === group).map(route))),
    panel("", "Types", Object.entries(components.schemas).sort().map(schema)),
  ),
);

function route({ method, path, description, parameters = [], requestBody, responses, security }) {
  const bodies = (content = {}) =>
    Object.entries(content).map(([media, { schema }]) => [media, " ", schema && type(schema), " "]);
  const isScorers = security?.some((scheme) => Object.values(scheme).flat().includes("scorer"));
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h("code", {}, h("b", {}, method.toUpperCase()), ` ${path}`),
      isScorers && h("span", { class: "tag plain" }, "scorer"),
      hint(description),
    ),
    rows([
      ...parameters.map((each) => [each.name, [`${each.in}: `, type(each.schema)], each.description]),
      ...(requestBody ? [["body", bodies(requestBody.content)]] : []),
      ...Object.entries(responses).map(([status, reply]) => [status, bodies(reply.content), reply.description]),
    ]),
  );
}

function schema([name, shape]) {
  const fields = Object.entries(shape.properties ?? {}).map(([field, each]) => [
    field + (shape.required?.includes(field) ? "" : "?"),
    type(each),
    each.description,
  ]);
  return h(
    "details",
    { id: name },
    h("summary", {}, h("code", {}, name), shape.description && hint(shape.description)),
    fields.length ? rows(fields) : h("p", {}, type(shape)),
  );
}

function rows(entries) {
  return h(
    "dl",
    {},
    entries.map(([name, kind, about]) => [h("dt", {}, h("code", {}, name)), h("dd", {}, kind, about && hint(about))]),
  );
}

function type(shape) {
  const joined = (shapes, between) => shapes.map((each, n) => [n > 0 && between, type(each)]);
  if (shape.$ref) {
    const name = shape.$ref.split("/").at(-1);
    return h("a", { href: `#${name}`, onclick: () => (document.getElementById(name).open = true) }, name);
  }
  if (shape.anyOf) return joined(shape.anyOf, " or ");
  if (shape.enum) return shape.enum.map((value) => JSON.stringify(value)).join(", ");
  if (shape.prefixItems) return ["[", joined(shape.prefixItems, ", "), "]"];
  if (shape.items) return ["list of ", type(shape.items)];
  return typeof shape.additionalProperties === "object"
    ? ["map to ", type(shape.additionalProperties)]
    : (shape.type ?? "");
}
