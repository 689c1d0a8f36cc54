#include "model/profile/profilecomparison.h"
#include "model/scenario/opening.h"
#include "tests/support/scenarios.h"

namespace coalescope::test {

class ProfileReaderTest : public QObject {
    Q_OBJECT

    static constexpr const char* sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
    static constexpr const char* bytes = "l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum";
    static constexpr const char* wavefronts = "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum";

    static Input sample(const std::string& name) { return Input::fromPath(sourcePath("tests/data/profiles/" + name)); }
    static Profile read(const QString& text) { return openProfile(Input::fromBytes(text.toStdString(), "p.txt")); }
    static QString launchWith(const QString& rows)
    {
        return "  k(float *) (1, 1, 1)x(32, 1, 1), Context 1, Stream 7, Device 0, CC 9.0\n" + rows + '\n';
    }

private slots:
    void everyFormOfOneRunGivesTheSameNumbers_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* file : {"three.metrics.txt", "three.metrics.csv", "three.metrics-de.txt"})
            QTest::newRow(file) << file;
    }

    void everyFormOfOneRunGivesTheSameNumbers()
    {
        QFETCH(QString, file);
        const Profile profile = openProfile(sample(file.toStdString()));
        QCOMPARE(profile.launches.size(), 3U);
        const ProfiledLaunch& gemm = profile.launches[0];
        QCOMPARE(gemm.kernel, "void gemm_tiled<32>(float *, const float *, const float *, int)");
        QVERIFY(gemm.grid == (Dim3{2, 2}) && gemm.block == (Dim3{32, 32}));
        QCOMPARE(gemm.cudaArch, 900);
        QCOMPARE(gemm.metrics.at(wavefronts).value, 12288.0);
        // Only the text is scaled, to 65.54 Kbyte.
        QCOMPARE(gemm.metrics.at(bytes).value, file.endsWith(".csv") ? 65536.0 : 65540.0);
        QCOMPARE(gemm.metrics.at(bytes).rounding, file.endsWith(".csv") ? 0.005 : 5.0);
        QCOMPARE(profile.launches[2].kernel, "triton_matmul_64_async");
    }

    void numbersAreReadInEveryLocale_data()
    {
        QTest::addColumn<QString>("cells");
        QTest::addColumn<double>("value");
        for (const char* cells :
             {"8388608", "sector 8,388,608", "sector 8.388.608", "sector 8 388 608", "sector 8\u202F388\u202F608",
              "sector 8’388’608", "sector 83,88,608", "sector 8388608.000000", "sector 8.388.608,00",
              "sector 8,388,608 (4,194,304; 4,194,304)"})
            QTest::newRow(cells) << cells << 8388608.0;
        QTest::newRow("one point") << "sector 12.288" << 12288.0;
        QTest::newRow("one comma") << "sector 12,288" << 12288.0;
        QTest::newRow("millions") << "Msector 8.39" << 8390000.0;
        QTest::newRow("thousands") << "Ksector 1.048,58" << 1048580.0;
        QTest::newRow("exponent") << "sector 8,39E+06" << 8390000.0;
    }

    void numbersAreReadInEveryLocale()
    {
        QFETCH(QString, cells);
        QFETCH(double, value);
        QCOMPARE(read(launchWith(QString(sectors) + "   " + cells)).launches.at(0).metrics.at(sectors).value, value);
    }

    void threeDecimalsNeedAnotherNumberToShowTheLocale()
    {
        const QString row = QString(bytes) + " Kbyte 65.536\n";
        VERIFY_CONTAINS(refusal([&] { read(launchWith(row)); }),
                        "p.txt:2: '65.536' can be read with or without decimals");
        QCOMPARE(read(launchWith(row + sectors + " sector 2,048")).launches[0].metrics.at(bytes).value, 65536.0);
        QCOMPARE(read(launchWith(row + sectors + " sector 2.048")).launches[0].metrics.at(bytes).value, 65536000.0);
    }

    void onlyWholeNamesWithAValueCount()
    {
        const Profile profile = read(launchWith(
            QString("l1tex__data_pipe_lsu_wavefronts_mem_dshared_op_ld.sum 1\n%1.per_second 2\nSM_A.%1 3\n%1 (!) n/a\n"
                    "%2 sector\n%3 byte no data")
                .arg(wavefronts, sectors, bytes)));
        QVERIFY(profile.launches.at(0).metrics.empty());
    }

    void adviceGivesTheTotalsOfTheDetailsPage()
    {
        for (const char* file : {"transpose_tiled.details.txt", "transpose_tiled.details.csv"}) {
            const auto metrics = openProfile(sample(file)).launches.at(0).metrics;
            QCOMPARE(metrics.at(wavefronts).value, 65536.0);
            QCOMPARE(metrics.at("smsp__sass_inst_executed_op_shared_ld.sum").value, 2048.0);
            QCOMPARE(metrics.at("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum").value, 63488.0);
            QCOMPARE(metrics.at("memory_l1_wavefronts_shared").value, 67584.0);
        }
    }

    void eachLaunchOfAFileIsKeptApart()
    {
        for (const char* file :
             {"mixed.raw.csv.xz", "mixed.details.txt.xz", "mixed.summary.txt.xz", "mixed.source-lines.csv.xz"})
            QCOMPARE(openProfile(sample(file)).launches.size(), 4U);
        const Profile raw = openProfile(sample("mixed.raw.csv.xz"));
        QCOMPARE(raw.launches[0].metrics.at(sectors).value, 206.0);
        QCOMPARE(raw.launches[1].metrics.at(sectors).value, 824.0);
        const ProfiledLaunch spill = openProfile(sample("mixed.summary.txt.xz")).launches.at(1);
        QCOMPARE(spill.kernel, "spill(float *, int)");
        QCOMPARE(spill.metrics.at("derived__local_spilling_requests").value, 854.0);
    }

    void programOutputAndASpreadsheetsSeparatorsChangeNothing()
    {
        const Profile profile = read(QString("step 1; \"loss\n\"ID\";Kernel Name;Grid Size;%1;%2\n;;;sector;Kbyte\n"
                                             "done\n0;k(float *, int);(4, 1, 1);2.048;65,54\n")
                                         .arg(sectors, bytes));
        QCOMPARE(profile.launches.size(), 1U);
        QCOMPARE(profile.launches[0].metrics.at(sectors).value, 2048.0);
        QCOMPARE(profile.launches[0].metrics.at(bytes).value, 65540.0);
    }

    void theSourcePagesColumnsMayStandInAnyOrder()
    {
        const QString page
            = "l1 wavefronts shared,instructions executed,source,address,a,b\n64,2,\"LDS R1, [R2]\",%1,0,0\n";
        const ProfiledInstruction load = read(page.arg("0x10")).launches.at(0).instructions.at(16);
        QCOMPARE(load.opcode, "LDS");
        QCOMPARE(load.wavefronts, 64U);
        VERIFY_CONTAINS(refusal([&] { read(page.arg("0xZ")); }), "p.txt:2: '0xZ' is not the address");
    }

    void aBadExportIsRefusedWithPlaceAndCause()
    {
        const auto refused = [](const QString& text) { return refusal([&] { read(text); }); };
        VERIFY_CONTAINS(refused(launchWith(QString(sectors) + " sector 12,28")), "p.txt:2: l1tex__t_sectors");
        VERIFY_CONTAINS(refused(launchWith(QString(sectors) + " sector 1x")), "p.txt:2: '1x' is not a number");
        VERIFY_CONTAINS(refused(launchWith(QString(sectors) + " Xsector 1")), "p.txt:2: the unit 'Xsector'");
        VERIFY_CONTAINS(refused(QString("ID,Kernel Name,CC,%1\n,,,sector\n0,k,9.0").arg(sectors)),
                        "p.txt:3: this row is cut short");
        VERIFY_CONTAINS(refused("==PROF== Connected\n==ERROR== ERR_NVGPUCTRPERM"),
                        "p.txt:2: Nsight Compute measured nothing");
        VERIFY_CONTAINS(refused("0 4 8 12"), "no table of Nsight Compute");
        VERIFY_CONTAINS(refused(QString::fromLatin1("NVR\0\2", 5)), "ncu -i REPORT");
        VERIFY_CONTAINS(refused(launchWith("").repeated(mostProfiledLaunches + 1)), "100,000 launches");
    }

    void anExportIsToldFromOtherInputs()
    {
        for (const char* file : {"three.metrics.txt", "transpose_tiled.details.csv", "transpose_tiled.source-sass.csv",
                                 "mixed.raw.csv.xz", "gemm_tiled.source-lines.csv", "calls.source-lines.txt.xz"})
            VERIFY_CONTAINS(refusal([&] { openInput(sample(file)); }), "--profile");
        const std::string quoting
            = "/*\n" + launchWith(QString(sectors) + " 4").toStdString() + "*/\n__global__ void k() {}";
        QVERIFY(!looksLikeProfile(quoting));
        QVERIFY(!looksLikeProfile("Kernel Name,Lane,Address\nk,0,0x80\n"));
    }
};

COALESCOPE_SUITE(ProfileReaderTest)

} // namespace coalescope::test

#include "profilereadertest.moc"
