# Other compilers and processors, each in a build folder of its own and with warnings as errors.

.PHONY: portability arm64-kernels kernels

portability:
	@setup/install-dependencies build test
	@$(MAKE) $(JOBS) arm64-kernels
	@$(MAKE) $(JOBS) WERROR=1 CC=clang BUILD=build/clang test-programs bench-programs

# They are compiled but not linked, so this machine's GLib headers will do.
arm64-kernels:
	@$(MAKE) WERROR=1 CC=aarch64-linux-gnu-gcc BUILD=build/arm64 PACKAGES=glib-2.0 kernels

# The vector kernels, their scalar twins, and the code that chooses between them.
kernels: $(call objects_of,$(sort $(call find,$(PARTS),\( -name '*_vec.c' -o -name '*_scalar.c' -o -name '*_vnni.c' \)) \
	$(shell grep -rlE --include='*.c' 'DC_ISA_|dc_\w+_scalar' $(PARTS))))
