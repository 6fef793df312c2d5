# Each C file here is a libFuzzer target. They are built with: make SANITIZE=fuzzer fuzz-programs
# They take only the parts that parse, to keep this third build short.
FUZZED := $(call objects,tests/support) $(call archives,lib)

$(BUILD)/test/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZED) $(BUILD)/obj/tests/sim.assets.o
	$(call link,-fsanitize=fuzzer)

.PHONY: fuzz-programs
fuzz-programs: $(call programs_in,tests/fuzz)
