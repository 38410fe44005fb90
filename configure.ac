AC_PREREQ([2.69])
AC_INIT([genpipe], [0.1.0])
AC_CONFIG_SRCDIR([lib/genpipe.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AS
AM_PROG_AR
LT_INIT
AC_CANONICAL_HOST
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla"
WARNING_CFLAGS="$WARNING_CFLAGS -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AS_CASE([$host_cpu], [x86_64], [x86_64=yes], [x86_64=no])
AC_ARG_ENABLE([simd], [AS_HELP_STRING([--disable-simd], [build only the plain C kernels])])
AM_CONDITIONAL([X86_KERNELS], [test "$x86_64" = yes && test "$enable_simd" != no])
AM_COND_IF([X86_KERNELS], [AC_DEFINE([GP_X86_KERNELS], [1], [Build the x86-64 vector kernels.])])
AM_CONDITIONAL([NEON_KERNELS], [test "$host_cpu" = aarch64 && test "$enable_simd" != no])
AM_COND_IF([NEON_KERNELS], [AC_DEFINE([GP_NEON_KERNELS], [1], [Build the AArch64 vector kernels.])])

AC_ARG_ENABLE([ucontext], [AS_HELP_STRING([--enable-ucontext], [switch stacks with ucontext])])
AS_CASE([$host_cpu-$enable_ucontext], [*-yes], [own_switch=no], [x86_64-*|aarch64-*], [own_switch=yes])
AS_IF([test "$own_switch" = yes], [AC_DEFINE([GP_OWN_SWITCH], [1], [Switch stacks with switch.S.])])
AC_CHECK_HEADERS([valgrind/valgrind.h])

dnl REQUIRES lists the libraries that have a .pc file, and LIBS gets the others.
REQUIRES="zlib libpcre2-8 libutf8proc libxxhash"
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([timer_create], [rt])
AC_SEARCH_LIBS([fmod], [m])
AC_CHECK_HEADER([csv.h], [], [AC_MSG_ERROR([libcsv is needed])])
AC_CHECK_LIB([csv], [csv_init], [], [AC_MSG_ERROR([libcsv is needed])])

dnl GP_OPTIONAL(name, pkg-config module, what it is for, whether to look for it by default)
AC_DEFUN([GP_OPTIONAL], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $2 ($3)])], [], [with_$1=$4])
    have_$1=no
    AS_IF([test "$with_$1" != no], [PKG_CHECK_EXISTS([$2], [have_$1=yes])])
    AS_IF([test "$have_$1" = yes],
          [REQUIRES="$REQUIRES $2"
           AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Use $2.])],
          [test "$with_$1" = yes], [AC_MSG_ERROR([$2 was asked for but not found])])
    AM_CONDITIONAL(AS_TR_CPP([HAVE_$1]), [test "$have_$1" = yes])
])

dnl Before 2.32, ISA-L's inflate can fail on valid data on Arm.
AS_IF([test "$x86_64" = yes], [isal_default=check], [isal_default=no])
GP_OPTIONAL([isal], [libisal], [faster inflating], [$isal_default])
GP_OPTIONAL([libdeflate], [libdeflate], [faster deflating], [check])
GP_OPTIONAL([zstd], [libzstd], [.zst files], [check])
GP_OPTIONAL([xz], [liblzma], [.xz files], [check])

dnl libbz2 has no .pc file.
AC_ARG_WITH([bzip2], [AS_HELP_STRING([--without-bzip2], [do not use libbz2 (.bz2 files)])])
have_bzip2=no
AS_IF([test "$with_bzip2" != no],
      [AC_CHECK_HEADER([bzlib.h], [AC_SEARCH_LIBS([BZ2_bzDecompress], [bz2], [have_bzip2=yes])])])
AS_IF([test "$have_bzip2" = yes], [AC_DEFINE([HAVE_BZIP2], [1], [Use libbz2.])],
      [test "$with_bzip2" = yes], [AC_MSG_ERROR([libbz2 was asked for but not found])])
AM_CONDITIONAL([HAVE_BZIP2], [test "$have_bzip2" = yes])

dnl The command-line cases leave out those that need another.
CODECS=gzip
AS_IF([test "$have_zstd" = yes], [CODECS="$CODECS zstd"])
AS_IF([test "$have_xz" = yes], [CODECS="$CODECS xz"])
AS_IF([test "$have_bzip2" = yes], [CODECS="$CODECS bzip2"])
AC_SUBST([CODECS])

PKG_CHECK_MODULES([DEPS], [$REQUIRES])
AC_SUBST([REQUIRES])

PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile genpipe.pc])
AC_OUTPUT
