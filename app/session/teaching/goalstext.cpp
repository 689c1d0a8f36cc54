#include "app/session/teaching/goalstext.h"

#include "views/scene/qttext.h"

#include <QRegularExpression>

namespace coalescope {
namespace {

/// No quantity starts with this.
constexpr char unreadMark = '?';

bool isUnread(const Goal& goal)
{
    return goal.quantity.starts_with(unreadMark);
}

} // namespace

std::vector<Goal> parseGoals(const QString& text)
{
    static const QRegularExpression form(R"(^([\w.@]+) *(<=|>=|==?) *([0-9]{1,15})%?$)");
    std::vector<Goal> goals;
    for (const QString& part : text.split(',')) {
        const QRegularExpressionMatch match = form.match(part.trimmed());
        const std::int64_t value = match.captured(3).toLongLong();
        if (!match.hasMatch() && !part.trimmed().isEmpty())
            goals.push_back({unreadMark + part.trimmed().toStdString()});
        if (match.hasMatch() && match.captured(2) != ">=")
            goals.push_back({match.captured(1).toStdString(), true, value});
        if (match.captured(2) == ">=" || (match.captured(2).startsWith('=') && value > 0))
            goals.push_back({match.captured(1).toStdString(), false, value});
    }
    return goals;
}

QString goalsText(const std::vector<Goal>& goals)
{
    QStringList parts;
    for (const Goal& goal : goals) {
        if (isUnread(goal))
            parts << qt(goal.quantity).mid(1);
        else
            parts << qt(goal.quantity + (goal.atMost ? " <= " : " >= ") + std::to_string(goal.value));
    }
    return parts.join(", ");
}

bool areReadable(const std::vector<Goal>& goals)
{
    return !goals.empty() && std::none_of(goals.begin(), goals.end(), isUnread);
}

} // namespace coalescope
