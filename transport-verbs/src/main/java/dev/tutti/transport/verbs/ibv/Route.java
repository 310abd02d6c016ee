package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.AhAttr;
import java.lang.foreign.MemorySegment;

/** The way from our port to another, which {@code needsGrh} as in {@link DevicePort}. */
public record Route(DevicePort.Gid gid, int lid, boolean needsGrh, int serviceLevel, int trafficClass) {
    private static final int HOP_LIMIT = 64;

    /** Fills a zeroed {@code ibv_ah_attr}. */
    void describe(MemorySegment attributes, DevicePort from) {
        AhAttr.PORT_NUM.set(attributes, from.number());
        AhAttr.DLID.set(attributes, lid);
        AhAttr.SL.set(attributes, serviceLevel);
        if (needsGrh || from.needsGrh()) {
            AhAttr.IS_GLOBAL.set(attributes, 1);
            AhAttr.GRH__DGID.in(attributes).asByteBuffer().putLong(gid.prefix()).putLong(gid.suffix());
            AhAttr.GRH__SGID_INDEX.set(attributes, from.gidIndex());
            AhAttr.GRH__HOP_LIMIT.set(attributes, HOP_LIMIT);
            AhAttr.GRH__TRAFFIC_CLASS.set(attributes, trafficClass);
        }
    }
}
