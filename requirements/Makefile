# `sam build` runs build-<LogicalId> for each function, in a copy of this folder.
build-%:
	@$(MAKE) --no-print-directory -C "$$(dirname "$(MAKEFILE_LIST)")/.." artefact-$*
