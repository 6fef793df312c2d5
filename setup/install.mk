# Installing, the source archive and the Debian packages.

PREFIX ?= /usr/local
share = $(DESTDIR)$(PREFIX)/share
NAMES := $(notdir $(PROGRAMS))
DIST := depthcrowd-$(VERSION)

.PHONY: install uninstall dist deb

# Writes nothing into the build folder, where root's files would be in the way after `sudo make install`.
install: $(PROGRAMS)
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	install -d "$(share)/man/man1" "$(share)/bash-completion/completions"
	umask 022 && for name in $(NAMES); do \
		$(BUILD)/bin/$$name --help-man > "$(share)/man/man1/$$name.1" && \
		$(BUILD)/bin/$$name --help-bash > "$(share)/bash-completion/completions/$$name" || exit; \
	done
	install -D -m 644 -t "$(share)/applications" setup/depthcrowd-collect.desktop
	sed -i 's|^Exec=|&$(PREFIX)/bin/|' "$(share)/applications/depthcrowd-collect.desktop"
	install -D -m 644 lib/web/logo.svg "$(share)/icons/hicolor/scalable/apps/depthcrowd.svg"
	install -D -m 644 -t "$(share)/doc/depthcrowd" README.md CHANGELOG.md
	umask 022 && cp -R --no-preserve=all docs schemas "$(share)/doc/depthcrowd"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/udev/rules.d" setup/60-depthcrowd-kinect.rules
	install -D -m 644 setup/depthcrowd-server.sysusers "$(DESTDIR)$(PREFIX)/lib/sysusers.d/depthcrowd-server.conf"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/systemd/system" setup/depthcrowd-server.service
	sed -i 's|=/usr/bin/|=$(PREFIX)/bin/|' "$(DESTDIR)$(PREFIX)/lib/systemd/system/depthcrowd-server.service"

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf $(NAMES:%=bin/%) $(NAMES:%=share/man/man1/%.1) \
		$(NAMES:%=share/bash-completion/completions/%) share/applications/depthcrowd-collect.desktop \
		share/icons/hicolor/scalable/apps/depthcrowd.svg share/doc/depthcrowd \
		lib/udev/rules.d/60-depthcrowd-kinect.rules lib/sysusers.d/depthcrowd-server.conf \
		lib/systemd/system/depthcrowd-server.service

# Both take the last commit, not the working tree.
dist:
	@mkdir -p build
	git archive --prefix=$(DIST)/ -o build/$(DIST).tar.gz HEAD

deb:
	@setup/install-dependencies build deb
	@$(MAKE) --no-print-directory dist
	rm -rf build/deb && mkdir build/deb && tar -C build/deb -xf build/$(DIST).tar.gz
	mv build/deb/$(DIST)/setup/debian build/deb/$(DIST)/debian
	sed -i "/^Build-Depends:/s/$$/$$(awk '!/^(gcc|libc6-dev) / { printf ", %s", $$1 }' setup/packages/build.txt)/" \
		build/deb/$(DIST)/debian/control
	printf 'depthcrowd (%s) stable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' $(VERSION) \
		"$$(sed -n 's/^Maintainer: //p' setup/debian/control)" "$$(git log -1 --format=%cD)" \
		> build/deb/$(DIST)/debian/changelog
	cd build/deb/$(DIST) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	@ls build/deb/*.deb
