#pragma once

#include "model/support/error.h"

#include <QTest>

#include <functional>
#include <memory>
#include <string>

namespace coalescope::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

bool registerSuite(const char* name, SuiteFactory factory);
/// Runs the suite named by the first argument, in any letter case, or all of them. Qt Test gets the other arguments.
int runSuites(QStringList arguments);

/// What `failTest` throws.
struct TestEnded {
    QString function;
};

/// Fails the running test from inside a helper, and ends it. The suite goes on with its next test.
[[noreturn]] void failTest(const QString& cause);

/// Handles events until `condition` holds, and sleeps while there are none. If it never does, the test fails.
void waitUntil(const QString& what, const std::function<bool()>& condition);

/// Runs `action`, and then handles events until the signal has come.
template <typename Sender, typename Signal>
void waitForSignal(const Sender& sender, Signal signal, const std::function<void()>& action = [] { })
{
    bool heard = false;
    const QObject listener;
    QObject::connect(&sender, signal, &listener, [&] { heard = true; });
    action();
    waitUntil(QString("a signal of ") + sender.metaObject()->className(), [&] { return heard; });
}

/// A path inside the source tree.
std::string sourcePath(const std::string& relative);
std::string fileText(const std::string& path);

/// The message of the InputError that `action` throws; empty if it throws none.
template <typename Action>
QString refusal(Action action)
{
    try {
        action();
    } catch (const InputError& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

inline QString asQString(const std::string& text)
{
    return QString::fromStdString(text);
}

inline QString asQString(const QString& text)
{
    return text;
}

} // namespace coalescope::test

#define COALESCOPE_SUITE(Class)                                                                                        \
    [[maybe_unused]] const bool registered##Class                                                                      \
        = coalescope::test::registerSuite(#Class, [] { return std::make_unique<Class>(); });

/// Checks that a QString or std::string holds `part`, and prints it if not.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString wholeText = coalescope::test::asQString(text);                                                   \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                                     \
    } while (false)
