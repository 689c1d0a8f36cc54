#include "tests/support/suites.h"

#include <QFile>

#include <map>

namespace coalescope::test {
namespace {

std::map<QString, SuiteFactory>& suites()
{
    static std::map<QString, SuiteFactory> all;
    return all;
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
    int failures = 0;
    for (const auto& [name, factory] : suites()) {
        if (wanted.isEmpty() || name == wanted)
            failures += QTest::qExec(factory().get(), arguments);
    }
    return failures ? 1 : 0;
}

std::string sourcePath(const std::string& relative)
{
    return COALESCOPE_SOURCE_DIR "/" + relative;
}

std::string fileText(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        qFatal("Cannot read %s", path.c_str());
    return file.readAll().toStdString();
}

} // namespace coalescope::test
