"""Lists the changes between two OpenAPI documents that could break a client of the older one."""

# A request's bounds may only widen: each maps to the one of two values that allows more.
_BOUNDS = dict.fromkeys(["maximum", "exclusiveMaximum", "maxLength", "maxItems"], max)
_BOUNDS |= dict.fromkeys(["minimum", "exclusiveMinimum", "minLength", "minItems"], min)


def breaking_changes(old, new):
    changes = []
    for path, methods in old["paths"].items():
        for method, before in methods.items():
            route = f"{method.upper()} {path}"
            after = new["paths"].get(path, {}).get(method)
            if after is None:
                changes.append(f"{route} is gone")
                continue
            for sent, parts in ((True, _request), (False, _responses)):
                changes += _Comparison(old, new, sent).between(parts(before), parts(after), route)
    return changes


def _request(operation):
    """Parameters and bodies, as the properties of one object."""
    parameters = operation.get("parameters", [])
    body = operation.get("requestBody", {})
    bodies = {kind: each["schema"] for kind, each in body.get("content", {}).items()}
    required = [each["name"] for each in parameters if each.get("required")]
    return {
        "properties": {each["name"]: each["schema"] for each in parameters} | bodies,
        "required": required + (list(bodies) if body.get("required") else []),
    }


def _responses(operation):
    properties = {
        status: {"properties": {kind: each.get("schema", {}) for kind, each in kinds.items()}}
        for status, response in operation["responses"].items()
        for kinds in [response.get("content", {})]
    }
    return {"properties": properties}


class _Comparison:
    """What is `sent` may only loosen. What is received may only tighten, or gain fields."""

    def __init__(self, old, new, sent):
        self.old, self.new, self.sent = old, new, sent
        self.open = []

    def between(self, before, after, where):
        pair = (before.get("$ref"), after.get("$ref"))
        if any(pair) and pair in self.open:
            return []
        self.open.append(pair)
        olds, news = _alternatives(before, self.old), _alternatives(after, self.new)
        if self.sent:
            tries = [
                [list(self._plain(old, new, where)) for new in _like(old, news)] for old in olds
            ]
        else:
            tries = [
                [list(self._plain(old, new, where)) for old in _like(new, olds)] for new in news
            ]
        self.open.pop()
        return [change for each in tries for change in min(each, key=len)]

    def _plain(self, before, after, where):
        narrow, wide = (before, after) if self.sent else (after, before)
        kinds = (narrow.get("type"), wide.get("type"))
        if kinds[1] not in (kinds[0], None) and kinds != ("integer", "number"):
            yield f"{where} was {before.get('type')} and is {after.get('type')}"
            return
        for name in set(wide.get("required", [])) - set(narrow.get("required", [])):
            yield f"{where}.{name} is {'now required' if self.sent else 'no longer always there'}"
        for name, schema in before.get("properties", {}).items():
            if name in after.get("properties", {}):
                yield from self.between(schema, after["properties"][name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is gone"
        for inner in ("items", "additionalProperties"):
            if isinstance(before.get(inner), dict) and isinstance(after.get(inner), dict):
                yield from self.between(before[inner], after[inner], f"{where}[]")
        for pair in zip(before.get("prefixItems", []), after.get("prefixItems", []), strict=False):
            yield from self.between(*pair, f"{where}[]")
        if "enum" in after and not set(before.get("enum", [])) <= set(after["enum"]):
            yield f"{where} lost a value"
        if self.sent:
            yield from _narrowings(before, after, where)


def _like(schema, others):
    return [other for other in others if other.get("type") == schema.get("type")] or others


def _narrowings(before, after, where):
    for bound, wider in _BOUNDS.items():
        if bound in after and (
            bound not in before or wider(before[bound], after[bound]) != after[bound]
        ):
            yield f"{where} has a stricter {bound}"
    for rule in ("enum", "pattern"):
        if rule in after and rule not in before:
            yield f"{where} has a new {rule}"
    if "default" in before and before["default"] != after.get("default"):
        yield f"{where} has another default"


def _alternatives(schema, document):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        siblings = {key: value for key, value in schema.items() if key != "$ref"}
        return _alternatives(document["components"]["schemas"][name] | siblings, document)
    choices = schema.get("anyOf") or schema.get("oneOf")
    if choices:
        return [each for choice in choices for each in _alternatives(choice, document)]
    return [schema]
