#pragma once

#include "model/support/error.h"

#include <QString>
#include <QStringList>

#include <functional>

namespace coalescope {

enum class Answer { Yes, No, Later };

/// How the session puts a question to the user. The window answers with dialogs, and a test from a script.
class Prompts {
public:
    virtual ~Prompts() = default;

    /// A question with buttons of these names. Escape gives the last one.
    virtual Answer ask(const QString& question, const QString& yes, const QString& no, const QString& later) = 0;
    /// Yes is Save, No is Discard, and Later is Cancel.
    virtual Answer askToSave(const QString& question) = 0;
    /// A name without an ending gets that of `suggestion`. Empty if the user cancels.
    virtual QString askWhereToSave(const QString& title, const QString& suggestion) = 0;
    /// One of the choices; empty if the user cancels.
    virtual QString askWhich(const QString& question, const QStringList& choices) = 0;
    virtual void showRefusal(const QString& what, const InputError& error) = 0;

    /// Offers to save, discard or cancel. Returns whether to go on.
    bool mayGoOn(const QString& question, const std::function<bool()>& save)
    {
        const Answer answer = askToSave(question);
        return answer == Answer::Yes ? save() : answer == Answer::No;
    }
};

} // namespace coalescope
