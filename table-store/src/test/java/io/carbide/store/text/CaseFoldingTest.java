package io.carbide.store.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CaseFoldingTest {
    @Test
    void noChangeOfCaseAltersTheFoldingOfAnyCharacter() {
        List<Locale> locales =
                Stream.of("en", "tr", "lt").map(Locale::forLanguageTag).toList();
        IntStream assigned = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(point -> Character.isDefined(point) && Character.getType(point) != Character.PRIVATE_USE);
        assertThat(assigned.filter(point -> {
                    String text = Character.toString(point);
                    return !Stream.concat(
                                    locales.stream()
                                            .flatMap(locale ->
                                                    Stream.of(text.toLowerCase(locale), text.toUpperCase(locale))),
                                    IntStream.of(Character.toLowerCase(point), Character.toUpperCase(point))
                                            .mapToObj(Character::toString))
                            .map(CaseFolding::fold)
                            .allMatch(CaseFolding.fold(text)::equals);
                }))
                .isEmpty();
    }

    @Test
    void aLetterFoldsAlikeWhereverItStands() {
        assertThat(CaseFolding.fold("ΟΔΟΣ οδος Straße İI\u0307ı ǰ 中文😀")).isEqualTo("οδοσ οδοσ strasse iii j 中文😀");
    }
}
