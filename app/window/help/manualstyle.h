// Qt reads Markdown into a document that is correct and cramped. This gives it the program's type and colours.
#pragma once

#include "views/scene/theme.h"

#include <QUrl>

class QTextBlock;
class QTextDocument;

namespace coalescope {

/// Fills the document with a page of the manual. Links become absolute, and each heading gets its anchor.
void typesetManualPage(QTextDocument& document, const QUrl& page, const Theme& theme);
/// Scales the page's pictures down to this width, sharply on a screen with this many pixels to the unit.
void fitManualPictures(QTextDocument& document, qreal width, qreal pixelRatio);
bool isLineOfCode(const QTextBlock& block);
/// Whether two neighbouring lines are code in one language. A command and what it prints are not.
bool shareBoxOfCode(const QTextBlock& line, const QTextBlock& other);

} // namespace coalescope
