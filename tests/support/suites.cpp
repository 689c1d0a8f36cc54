#include "tests/support/suites.h"

#include "model/support/paths.h"

#include <QCoreApplication>
#include <QFile>
#include <QMetaMethod>
#include <QRegularExpression>
#include <QTimer>

#include <map>

namespace coalescope::test {
namespace {

std::map<QString, SuiteFactory>& suites()
{
    static std::map<QString, SuiteFactory> all;
    return all;
}

QStringList testsAfter(const QString& function, const QMetaObject& suite)
{
    static const QRegularExpression notATest("_data$|^(init|cleanup)(TestCase)?$");
    QStringList tests;
    for (int i = suite.indexOfSlot(qPrintable(function + "()")) + 1; i < suite.methodCount(); ++i) {
        if (const QString name = suite.method(i).name(); !name.contains(notATest))
            tests << name;
    }
    return tests;
}

/// Qt Test gives up on a suite when a test throws, so the rest of it is run anew.
bool passes(const SuiteFactory& factory, const QStringList& arguments)
{
    const std::unique_ptr<QObject> suite = factory();
    try {
        return QTest::qExec(suite.get(), arguments) == 0;
    } catch (const TestEnded& ended) {
        if (const QStringList rest = testsAfter(ended.function, *suite->metaObject()); !rest.isEmpty())
            passes(factory, arguments.first(1) + rest);
        return false;
    }
}

} // namespace

bool registerSuite(const char* name, SuiteFactory factory)
{
    return suites().emplace(QString::fromLatin1(name).toLower(), std::move(factory)).second;
}

int runSuites(QStringList arguments)
{
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1).toLower() : "";
    if (!wanted.isEmpty() && !suites().contains(wanted)) {
        qCritical() << "There is no suite named" << wanted;
        return 1;
    }
    // On a crash Qt Test would attach a debugger, which can wait for ever.
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    // On Windows it would report to a debugger alone, unless there is a console.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
    int failures = 0;
    for (const auto& [name, factory] : suites()) {
        if (wanted.isEmpty() || name == wanted)
            failures += !passes(factory, arguments);
    }
    return failures ? 1 : 0;
}

void failTest(const QString& cause)
{
    QTest::qFail(qPrintable(cause), __FILE__, __LINE__);
    throw TestEnded{QTest::currentTestFunction()};
}

void waitUntil(const QString& what, const std::function<bool()>& condition)
{
    QTimer deadline;
    deadline.setSingleShot(true);
    deadline.start(std::chrono::minutes(2));
    for (QCoreApplication::processEvents(); !condition();
         QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
        if (!deadline.isActive())
            failTest("Waited in vain for " + what);
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

std::string sourcePath(const std::string& relative)
{
    // In a cross-build for Windows, this adds the drive.
    return pathText(absolutePath(COALESCOPE_SOURCE_DIR)) + "/" + relative;
}

std::string fileText(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        failTest("Cannot read " + file.fileName());
    return file.readAll().toStdString();
}

} // namespace coalescope::test
