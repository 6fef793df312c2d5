# Takes the place of libfreenect for a program run with its folder in LD_LIBRARY_PATH.
FREENECT_DOUBLE := $(BUILD)/test/freenect-double/libfreenect.so.0.5

$(FREENECT_DOUBLE): $(wildcard tests/freenect-double/*.[ch])
	@mkdir -p $(@D)
	@echo "  CC    $@"
	@$(filter-out -MMD -MP,$(COMPILE)) -shared -fPIC $(filter %.c,$^) -Wl,--as-needed $(PACKAGE_LIBS) -o $@

test-programs bench-programs: $(FREENECT_DOUBLE)
