# Without sanitizers: it is loaded before them.
$(BUILD)/test/faulty_disk.so: tests/disk/faulty_disk.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -shared -fPIC $< -o $@

test-programs bench-programs: $(BUILD)/test/faulty_disk.so
