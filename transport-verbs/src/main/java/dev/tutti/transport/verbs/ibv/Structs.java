package dev.tutti.transport.verbs.ibv;

/**
 * The members of libibverbs' structs that we use, on 64-bit Linux. {@code SendWr.WR__RDMA__RKEY} is {@code wr.rdma.rkey}
 * in {@code struct ibv_send_wr}; by that rule a test compares each with the installed header.
 */
final class Structs {
    private Structs() {}

    interface Context {
        Field OPS__POLL_CQ = new Field(96, 8);
        Field OPS__REQ_NOTIFY_CQ = new Field(104, 8);
        Field OPS__POST_SRQ_RECV = new Field(168, 8);
        Field OPS__POST_SEND = new Field(208, 8);
        Field ASYNC_FD = new Field(268, 4);
    }

    interface DeviceAttr {
        int SIZE = 232;
        Field MAX_QP_WR = new Field(112, 4);
        Field MAX_CQE = new Field(132, 4);
        Field MAX_QP_RD_ATOM = new Field(144, 4);
        Field MAX_QP_INIT_RD_ATOM = new Field(156, 4);
        Field ATOMIC_CAP = new Field(164, 4);
        Field MAX_SRQ_WR = new Field(216, 4);
    }

    interface PortAttr {
        int SIZE = 52;
        Field STATE = new Field(0, 4);
        Field ACTIVE_MTU = new Field(8, 4);
        Field MAX_MSG_SZ = new Field(20, 4);
        Field PKEY_TBL_LEN = new Field(32, 2);
        Field LID = new Field(34, 2);
        Field ACTIVE_WIDTH = new Field(43, 1);
        Field ACTIVE_SPEED = new Field(44, 1);
        Field LINK_LAYER = new Field(46, 1);
        Field FLAGS = new Field(47, 1);
    }

    interface AsyncEvent {
        int SIZE = 16;
        Field ELEMENT__QP = new Field(0, 8);
        Field EVENT_TYPE = new Field(8, 4);
    }

    interface GidEntry {
        int SIZE = 32;
        Field GID = new Field(0, 16);
        Field GID_INDEX = new Field(16, 4);
        Field PORT_NUM = new Field(20, 4);
        Field GID_TYPE = new Field(24, 4);
    }

    interface Mr {
        Field LKEY = new Field(36, 4);
        Field RKEY = new Field(40, 4);
    }

    interface CompChannel {
        Field FD = new Field(8, 4);
    }

    interface Qp {
        Field QP_NUM = new Field(52, 4);
    }

    interface SrqInitAttr {
        int SIZE = 24;
        Field ATTR__MAX_WR = new Field(8, 4);
        Field ATTR__MAX_SGE = new Field(12, 4);
    }

    interface AhAttr {
        int SIZE = 32;
        Field GRH__DGID = new Field(0, 16);
        Field GRH__SGID_INDEX = new Field(20, 1);
        Field GRH__HOP_LIMIT = new Field(21, 1);
        Field GRH__TRAFFIC_CLASS = new Field(22, 1);
        Field DLID = new Field(24, 2);
        Field SL = new Field(26, 1);
        Field IS_GLOBAL = new Field(29, 1);
        Field PORT_NUM = new Field(30, 1);
    }

    interface QpInitAttr {
        int SIZE = 64;
        Field SEND_CQ = new Field(8, 8);
        Field RECV_CQ = new Field(16, 8);
        Field SRQ = new Field(24, 8);
        Field CAP__MAX_SEND_WR = new Field(32, 4);
        Field CAP__MAX_SEND_SGE = new Field(40, 4);
        Field CAP__MAX_INLINE_DATA = new Field(48, 4);
        Field QP_TYPE = new Field(52, 4);
        Field SQ_SIG_ALL = new Field(56, 4);
    }

    interface QpAttr {
        int SIZE = 144;
        Field QP_STATE = new Field(0, 4);
        Field PATH_MTU = new Field(8, 4);
        Field QKEY = new Field(16, 4);
        Field RQ_PSN = new Field(20, 4);
        Field SQ_PSN = new Field(24, 4);
        Field DEST_QP_NUM = new Field(28, 4);
        Field QP_ACCESS_FLAGS = new Field(32, 4);
        Field AH_ATTR = new Field(56, 32);
        Field PKEY_INDEX = new Field(120, 2);
        Field MAX_RD_ATOMIC = new Field(126, 1);
        Field MAX_DEST_RD_ATOMIC = new Field(127, 1);
        Field MIN_RNR_TIMER = new Field(128, 1);
        Field PORT_NUM = new Field(129, 1);
        Field TIMEOUT = new Field(130, 1);
        Field RETRY_CNT = new Field(131, 1);
        Field RNR_RETRY = new Field(132, 1);
    }

    interface Sge {
        int SIZE = 16;
        Field ADDR = new Field(0, 8);
        Field LENGTH = new Field(8, 4);
        Field LKEY = new Field(12, 4);
    }

    interface SendWr {
        int SIZE = 128;
        Field WR_ID = new Field(0, 8);
        Field SG_LIST = new Field(16, 8);
        Field NUM_SGE = new Field(24, 4);
        Field OPCODE = new Field(28, 4);
        Field SEND_FLAGS = new Field(32, 4);
        Field IMM_DATA = new Field(36, 4);
        Field WR__RDMA__REMOTE_ADDR = new Field(40, 8);
        Field WR__RDMA__RKEY = new Field(48, 4);
        Field WR__ATOMIC__REMOTE_ADDR = new Field(40, 8);
        Field WR__ATOMIC__COMPARE_ADD = new Field(48, 8);
        Field WR__ATOMIC__SWAP = new Field(56, 8);
        Field WR__ATOMIC__RKEY = new Field(64, 4);
        Field WR__UD__AH = new Field(40, 8);
        Field WR__UD__REMOTE_QPN = new Field(48, 4);
        Field WR__UD__REMOTE_QKEY = new Field(52, 4);
    }

    interface RecvWr {
        int SIZE = 32;
        Field WR_ID = new Field(0, 8);
        Field SG_LIST = new Field(16, 8);
        Field NUM_SGE = new Field(24, 4);
    }

    interface Wc {
        int SIZE = 48;
        Field WR_ID = new Field(0, 8);
        Field STATUS = new Field(8, 4);
        Field OPCODE = new Field(12, 4);
        Field BYTE_LEN = new Field(20, 4);
        Field IMM_DATA = new Field(24, 4);
        Field QP_NUM = new Field(28, 4);
    }
}
