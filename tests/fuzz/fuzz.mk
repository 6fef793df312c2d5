# Each C file here is a libFuzzer target. They are built with: make SANITIZE=fuzzer fuzz-programs
# Of the dataset tools they take only what parses, to keep this third build short.
FUZZED := $(call objects,tests/support) $(BUILD)/obj/tests/sim.assets.o \
	$(call objects_of,$(addprefix dataset-tools/detect/,model.c features.c)) \
	$(call archives,annotator-server consensus lib)

$(BUILD)/test/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZED)
	$(call link,-fsanitize=fuzzer)

.PHONY: fuzz-programs
fuzz-programs: $(call programs_in,tests/fuzz)
