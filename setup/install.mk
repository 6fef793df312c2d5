# Installing, the source archive and the Debian packages.

PREFIX ?= /usr/local
share = $(DESTDIR)$(PREFIX)/share
NAMES := $(notdir $(PROGRAMS))
DIST := depthcrowd-$(VERSION)

.PHONY: install uninstall dist deb

$(BUILD)/man/%.1: $(BUILD)/bin/%
	@mkdir -p $(@D)
	@$< --help-man > $@
$(BUILD)/completions/%: $(BUILD)/bin/%
	@mkdir -p $(@D)
	@$< --help-bash > $@

install: $(PROGRAMS) $(NAMES:%=$(BUILD)/man/%.1) $(NAMES:%=$(BUILD)/completions/%)
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	install -D -m 644 -t "$(share)/man/man1" $(NAMES:%=$(BUILD)/man/%.1)
	install -D -m 644 -t "$(share)/bash-completion/completions" $(NAMES:%=$(BUILD)/completions/%)
	install -D -m 644 -t "$(share)/applications" setup/depthcrowd-collect.desktop
	install -D -m 644 lib/web/logo.svg "$(share)/icons/hicolor/scalable/apps/depthcrowd.svg"
	install -D -m 644 -t "$(share)/doc/depthcrowd" README.md CHANGELOG.md
	cp -R --no-preserve=all docs schemas "$(share)/doc/depthcrowd"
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

deb: dist
	@setup/install-dependencies build deb
	rm -rf build/deb && mkdir build/deb && tar -C build/deb -xf build/$(DIST).tar.gz
	mv build/deb/$(DIST)/setup/debian build/deb/$(DIST)/debian
	printf 'depthcrowd (%s) stable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' $(VERSION) \
		"$$(sed -n 's/^Maintainer: //p' setup/debian/control)" "$$(git log -1 --format=%cD)" \
		> build/deb/$(DIST)/debian/changelog
	cd build/deb/$(DIST) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	@ls build/deb/*.deb
