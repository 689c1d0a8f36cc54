#pragma once

// A question's choices as a teacher types them: one to a line, a star before the right one, and the explanation after a
// bar, as in "4 | Those are the sectors that would do."

#include "model/lessons/lesson.h"

#include <QString>

#include <vector>

namespace coalescope {

std::vector<Choice> parseChoices(const QString& text);
QString choicesText(const std::vector<Choice>& choices);

} // namespace coalescope
