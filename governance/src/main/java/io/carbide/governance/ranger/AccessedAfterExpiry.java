package io.carbide.governance.ranger;

import static org.apache.commons.lang3.StringUtils.equalsAnyIgnoreCase;

import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.ranger.plugin.conditionevaluator.RangerAbstractConditionEvaluator;
import org.apache.ranger.plugin.contextenricher.RangerTagForEval;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyItemCondition;
import org.apache.ranger.plugin.policyengine.RangerAccessRequest;
import org.apache.ranger.plugin.util.RangerAccessRequestUtil;

/**
 * The condition of Ranger's default tag policy, which Ranger itself runs as JavaScript. As there, a tag whose date is missing
 * or unreadable has expired. Ranger's engine makes the instances.
 */
public final class AccessedAfterExpiry extends RangerAbstractConditionEvaluator {
    static final String NAME = "accessed-after-expiry";

    /** Atlas's and Ranger's own. */
    private static final List<String> FORMATS = List.of("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'", "yyyy/MM/dd");

    static boolean evaluates(RangerPolicyItemCondition condition) {
        return NAME.equals(condition.getType())
                && condition.getValues().size() == 1
                && equalsAnyIgnoreCase(condition.getValues().get(0), "yes", "true", "no", "false");
    }

    @Override
    public boolean isMatched(RangerAccessRequest request) {
        boolean hasExpired = Optional.ofNullable(RangerAccessRequestUtil.getCurrentTagFromContext(request.getContext()))
                .map(RangerTagForEval::getAttributes)
                .map(attributes -> attributes.get("expiry_date"))
                .flatMap(AccessedAfterExpiry::parse)
                .map(expiry -> !Instant.now().isBefore(expiry))
                .orElse(true);
        return hasExpired == equalsAnyIgnoreCase(condition.getValues().get(0), "yes", "true");
    }

    private static Optional<Instant> parse(String text) {
        return FORMATS.stream()
                .map(pattern -> {
                    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ROOT);
                    format.setLenient(false);
                    format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
                    return format.parse(text, new ParsePosition(0));
                })
                .filter(Objects::nonNull)
                .findFirst()
                .map(Date::toInstant);
    }
}
