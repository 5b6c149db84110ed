BIN := .venv/bin

.PHONY: openapi
openapi:
	$(BIN)/python -m antecede.api.openapi > docs/openapi.json.new && mv docs/openapi.json.new docs/openapi.json
