# An example of profctl's macros. Its source is this folder.
%bcond_without pgo

Name:           wordfreq
Version:        1.0
Release:        1%{?dist}
Summary:        Prints the most frequent word of a text
License:        Apache-2.0 WITH LLVM-exception
Source0:        wordfreq-1.0.tar.gz

BuildRequires:  gcc
BuildRequires:  make
%if %{with pgo}
BuildRequires:  profctl
%endif

%description
A small program that is built with profile-guided optimisation.

%prep
%setup -q

%build
export CFLAGS='%{optflags}'
%profctl_generate %make_build
%profctl_train './wordfreq < wordfreq.c && ./wordfreq --ignore-case < Makefile'
%profctl_use %make_build

%install
%make_install

%check
%profctl_expect_plain

%files
%{_bindir}/wordfreq
