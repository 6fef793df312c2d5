# Each C file here is a libFuzzer target. They are built with: make SANITIZE=fuzzer fuzz-programs
# They take only the parts that parse, to keep this third build short.
FUZZED := $(call objects,tests/support) $(call archives,lib)

$(BUILD)/test/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZED) $(BUILD)/obj/tests/sim.assets.o
	$(call link,-fsanitize=fuzzer)

.PHONY: fuzz-programs
fuzz-programs: $(call programs_in,tests/fuzz)

$(BUILD)/test/fuzz/participants: $(call objects_of,$(addprefix annotator-server/,rules/participants.c \
	rules/platforms.c storage/links.c storage/rows.c storage/db.c storage/migrate.c))
$(BUILD)/test/fuzz/model: $(call objects_of,$(addprefix dataset-tools/detect/,model.c features.c))
