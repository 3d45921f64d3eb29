# Each target first installs what it lacks, and then needs no network.

BUILD := $(CURDIR)/.build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SANITIZERS ?= address,undefined

NEEDS := Rscript .ci/needs.R
QUIETLY := bash .ci/quietly
INSTALL := $(QUIETLY) env MAKEFLAGS=-j$(JOBS) R CMD INSTALL
# Tests and linters load this copy, and leave the user's library alone.
WITH_COPY := R_LIBS="$(BUILD)/library$${R_LIBS:+:$$R_LIBS}"
WITH_TOOLS := PATH="$$PATH:$(BUILD)/tools/bin"

export JOBS

.PHONY: help install demo test engines ellmer lint lint-r lint-cpp lint-python check sanitize docs clean copy
.NOTPARALLEL:
.SILENT:

help:
	echo "make install   install the package"
	echo "make demo      install it and print the bundled panel's results"
	echo "make test      run the tests, or some: FILTER=cluster"
	echo "make engines   run the database tests on all five engines"
	echo "make ellmer    run the tests and the vignette that need ellmer and vitals"
	echo "make lint      run the linters: lint-r, lint-cpp and lint-python"
	echo "make check     run R CMD check --as-cran"
	echo "make sanitize  run the core under sanitizers, or: SANITIZERS=thread"
	echo "make docs      regenerate the bindings, NAMESPACE, man/ and README.md"
	echo "make clean     remove what was built"

install:
	$(NEEDS) package
	$(INSTALL) .

demo: install
	Rscript demo/ten-voters.R

test: copy
	$(NEEDS) --optional suggests python3
	$(WITH_COPY) NOT_CRAN=true Rscript .ci/test.R $(if $(FILTER),"$(FILTER)")

engines:
	bash .ci/with-servers $(MAKE) test FILTER=database
	bash .ci/with-servers bash .ci/engines $(ENGINES)

ellmer: copy
	$(NEEDS) suggests ellmer pandoc
	Rscript .ci/ellmer.R install
	$(WITH_COPY) NOT_CRAN=true Rscript .ci/ellmer.R test

lint: lint-r lint-cpp lint-python

lint-r: copy
	$(NEEDS) suggests lint
	Rscript .ci/layers.R
	$(WITH_COPY) Rscript .ci/lint.R

lint-cpp:
	$(NEEDS) package clang-format clang-tidy
	bash .ci/lint-cpp

lint-python:
	$(NEEDS) mypy ruff
	$(WITH_TOOLS) ruff check --config .ci/ruff.toml --no-cache inst/python
	$(WITH_TOOLS) ruff format --config .ci/ruff.toml --no-cache --diff inst/python
	mypy --strict --cache-dir "$(BUILD)/mypy" inst/python

check:
	$(NEEDS) package suggests pandoc qpdf
	MAKEFLAGS=-j$(JOBS) Rscript .ci/check.R "$(BUILD)/check" $(CHECK_FLAGS)

sanitize:
	$(NEEDS) package libsimde-dev
	bash .ci/sanitize $(SANITIZERS)

docs:
	$(NEEDS) package suggests docs pandoc
	Rscript -e 'options(pkg.build_extra_flags = FALSE); roxygen2::roxygenise()'
ifneq ($(wildcard README.Rmd),)
	$(MAKE) copy
	$(WITH_COPY) Rscript -e 'rmarkdown::render("README.Rmd", quiet = TRUE,' \
		-e 'output_options = list(html_preview = FALSE))'
endif

clean:
	rm -rf "$(BUILD)" src/*.o src/*.so

copy: .build/library/installed

# Folders are listed too, as deleting a file changes only its folder.
.build/library/installed: DESCRIPTION NAMESPACE \
		$(shell find R data inst man src ! -name '*.o' ! -name '*.so')
	$(NEEDS) package
	mkdir -p "$(BUILD)/library"
	$(INSTALL) --library="$(BUILD)/library" .
	touch $@
