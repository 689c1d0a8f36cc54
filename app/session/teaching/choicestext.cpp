#include "app/session/teaching/choicestext.h"

#include "views/scene/qttext.h"

#include <QStringList>

namespace coalescope {

std::vector<Choice> parseChoices(const QString& text)
{
    std::vector<Choice> choices;
    for (const QString& line : text.split('\n')) {
        QString answer = line.section(" | ", 0, 0).trimmed();
        const bool isRight = answer.startsWith("* ");
        if (isRight)
            answer = answer.mid(1).trimmed();
        if (!answer.isEmpty())
            choices.push_back({answer.toStdString(), isRight, line.section(" | ", 1).trimmed().toStdString()});
    }
    return choices;
}

QString choicesText(const std::vector<Choice>& choices)
{
    QStringList lines;
    for (const Choice& choice : choices)
        lines << (choice.isRight ? "* " : "") + qt(choice.text).simplified()
                + (choice.why.empty() ? "" : " | " + qt(choice.why).simplified());
    return lines.join('\n');
}

} // namespace coalescope
