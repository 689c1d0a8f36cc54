#pragma once

// The little Markdown that a lesson's text takes: `code`, **bold**, *italics*, and lists. A star counts only at the
// edge of a word, so that i*n + j*k stays as it is. Everything else is literal.

#include <QString>

#include <functional>

namespace coalescope {

/// `decorate` turns a stretch of prose into HTML, and must escape it.
QString markupToHtml(const QString& text, const std::function<QString(const QString&)>& decorate);

/// The words alone.
QString withoutMarkup(const QString& text);

} // namespace coalescope
