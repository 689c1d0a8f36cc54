// Reads the addresses that people paste. Comments are taken out, and then the forms of listforms.h are tried: a table,
// labelled lines, and bare numbers. Only then are the entries read as numbers, since the whole list decides whether
// they are hex.

#pragma once

#include "model/memory/request.h"
#include "model/support/diagnostic.h"

#include <vector>

namespace coalescope {

constexpr std::size_t mostListedThreads = 65536;

/// Byte addresses by thread number. A thread without one is inactive.
using ThreadAddresses = std::vector<std::optional<Address>>;

struct AddressList {
    ThreadAddresses addresses;
    std::vector<Diagnostic> warnings;
};

/// Reads UTF-8 text: bare numbers, a bracketed list, "Thread 3 -> Address 140" lines, or a table.
/// Throws InputError, whose place has no file.
AddressList readAddressList(std::string_view text);

} // namespace coalescope
