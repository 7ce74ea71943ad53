# A thin layer over the presets in CMakePresets.json.
JOBS ?= $(shell nproc)

.PHONY: all setup demo test sanitize lint clean

all: setup
	cmake --preset release
	cmake --build --preset release -j $(JOBS) --target sameish_cli

setup:
	@scripts/install-packages.sh scripts/packages/build.txt

demo: all
	examples/demo.sh

test: setup
	cmake --preset release
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)

sanitize: setup
	cmake --preset sanitize
	cmake --build --preset sanitize -j $(JOBS)
	ctest --preset sanitize -j $(JOBS)

lint: setup
	@scripts/install-packages.sh scripts/packages/lint.txt
	cmake --preset release
	scripts/lint.sh

clean:
	rm -rf build
