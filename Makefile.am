ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fno-semantic-interposition \
	-fstack-clash-protection $(WARNING_CFLAGS)

# Each folder adds to these.
core_sources =
kernel_sources =
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = CHANGELOG.md CONTRIBUTING.md LICENSE README.md bootstrap build-aux/demo.sh \
	build-aux/install-packages.sh docs examples ruff.toml

include lib/Makefile.inc
include stages/Makefile.inc
include cli/Makefile.inc
include tests/Makefile.inc
include tests/fuzz/Makefile.inc
include bench/Makefile.inc

# The command and the unit tests link this, so they are real programs and can reach inside.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources) $(kernel_sources)
libcore_la_LIBADD = $(DEPS_LIBS)

lib_LTLIBRARIES = libgenpipe.la
libgenpipe_la_SOURCES =
libgenpipe_la_LIBADD = libcore.la
libgenpipe_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-Bsymbolic-functions

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = genpipe.pc

# Kernels are compiled once more for each instruction set, and chosen at run time.
if X86_KERNELS
x86_kernels = libsse2.la libavx2.la libavx512.la
noinst_LTLIBRARIES += $(x86_kernels)
libcore_la_LIBADD += $(x86_kernels)
avx2_flags = -mavx2 -mbmi -mbmi2 -mpclmul -mpopcnt
libsse2_la_SOURCES = $(kernel_sources)
libsse2_la_CFLAGS = $(AM_CFLAGS) -DGP_COMPILING_SSE2
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(AM_CFLAGS) -DGP_COMPILING_AVX2 $(avx2_flags)
libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(AM_CFLAGS) -DGP_COMPILING_AVX512 $(avx2_flags) -mavx512bw -mavx512vbmi2
endif

if NEON_KERNELS
noinst_LTLIBRARIES += libneon.la
libcore_la_LIBADD += libneon.la
libneon_la_SOURCES = $(kernel_sources)
libneon_la_CFLAGS = $(AM_CFLAGS) -DGP_COMPILING_NEON
endif

# Releases. CONTRIBUTING.md says what each target is for.
tarball = $(distdir).tar.gz
debian_package = $(PACKAGE)_$(VERSION)_$$(dpkg --print-architecture).deb
EXTRA_DIST += build-aux/make-deb.sh tests/cluster.sh tests/release.sh tests/tarball.sh
DISTCLEANFILES = $(PACKAGE)_$(VERSION)_*.deb

# Whole folders are shipped, and Python may have left its caches in them.
dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

deb: dist
	$(srcdir)/build-aux/make-deb.sh $(tarball) $(VERSION)

check-tarball: dist
	$(srcdir)/tests/tarball.sh $(tarball)

check-release: check-tarball deb
	$(srcdir)/tests/release.sh $(tarball) $(debian_package)

check-cluster: genpipe$(EXEEXT) bench/make-data$(EXEEXT)
	$(srcdir)/tests/cluster.sh . $$ONLY

.PHONY: deb check-tarball check-release check-cluster
